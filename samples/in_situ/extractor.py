"""A Catalyst script that appends every step of the channel "grid" to datasets/grid.wvp."""

from paraview import catalyst
from paraview.simple import CreateExtractor, TrivialProducer

grid = TrivialProducer(registrationName="grid")

extractor = CreateExtractor("WavePatch", grid)
extractor.Writer.FileName = "grid.wvp"
extractor.Writer.Tolerance = 1e-3

options = catalyst.Options()
options.ExtractsOutputDirectory = "datasets"
