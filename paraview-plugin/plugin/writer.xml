<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <WavePatchWriterProxy name="WavePatchWriter" label="WavePatch Writer" class="vtkWavePatchWriter"
                 supports_parallel="1">
      <Documentation short_help="Writes a wavepatch dataset."
                     long_help="Writes images, rectilinear grids, particles and collections of them."/>

      <!-- Any mesh is let in, so that the writer can say what to do with one that is no grid. -->
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type" composite_data_supported="1">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
                            panel_visibility="never">
        <Documentation>The dataset's directory.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="ErrorMessage" command="GetErrorMessage" information_only="1"
                            number_of_elements="1" default_values=""/>

      <DoubleVectorProperty name="Tolerance" command="SetNumberOption" initial_string="tolerance"
                            number_of_elements="1" default_values="0" panel_visibility="default">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The largest error of any sample but particle positions; 0 is lossless.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RelativeTolerance" command="SetNumberOption" initial_string="relative-tolerance"
                            number_of_elements="1" default_values="0" panel_visibility="default">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The same, as a fraction of each component's range.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PositionTolerance" command="SetPositionTolerance"
                            number_of_elements="1" default_values="0" panel_visibility="default">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The largest error of a particle's coordinates; 0 is lossless.</Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="Codec" command="SetOption" initial_string="codec"
                            number_of_elements="1" default_values="interp" panel_visibility="default">
        <StringListDomain name="list">
          <String value="interp"/><String value="zfp"/><String value="none"/>
        </StringListDomain>
        <Documentation>The compression method.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="WriteTimeSteps" command="SetWriteTimeSteps" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Write all time steps instead of the current one.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Append" command="SetAppend" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Add steps to the dataset if it exists.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Overwrite" command="SetOverwrite" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Replace the dataset if it exists.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Step" command="SetStep" number_of_elements="1" default_values="-1"
                         panel_visibility="advanced">
        <Documentation>The first step's number; -1 follows the dataset's last.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Fields" command="AddField" clean_command="ClearFields"
                            repeat_command="1" number_of_elements_per_command="1"
                            panel_visibility="advanced">
        <Documentation>The arrays to write; none means all.</Documentation>
        <Hints><ShowLabel/></Hints>
      </StringVectorProperty>
      <StringVectorProperty name="FieldOptions" command="SetFieldOption" clean_command="ClearFieldOptions"
                            repeat_command="1" number_of_elements_per_command="3"
                            panel_visibility="advanced">
        <Documentation>A field's own tolerance, relative-tolerance, fill or codec.</Documentation>
        <Hints>
          <ShowLabel/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Field"/>
            <ComponentLabel component="1" label="Option"/>
            <ComponentLabel component="2" label="Value"/>
          </ShowComponentLabels>
        </Hints>
      </StringVectorProperty>
      <DoubleVectorProperty name="Fill" command="AddToOption" initial_string="fill"
                            clean_command="ClearOption" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="advanced">
        <Documentation>A value that marks missing samples, and is kept exactly.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="AllowGaps" command="SetAllowGaps" number_of_elements="1" default_values="0"
                         panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Samples that no piece has read as the fill value, NaN or 0.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Patch" command="AddToOption" initial_string="patch"
                         clean_command="ClearOption" repeat_command="1"
                         number_of_elements_per_command="1" panel_visibility="advanced">
        <Documentation>The patch edge, or one per axis: powers of two, 64 by default.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Files" command="SetNumberOption" initial_string="files"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>Data files per step; 0 chooses by size.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="PartitionFactor" command="AddToOption" initial_string="partition-factor"
                         clean_command="ClearOption" repeat_command="1"
                         number_of_elements_per_command="1" panel_visibility="advanced">
        <Documentation>Ranks per particle file along each axis; none splits by count.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="RankGrid" command="AddToOption" initial_string="rank-grid"
                         clean_command="ClearOption" repeat_command="1"
                         number_of_elements_per_command="1" panel_visibility="advanced">
        <Documentation>Ranks along each axis, for the partition factor.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Order" command="SetOption" initial_string="order"
                            number_of_elements="1" default_values="hilbert" panel_visibility="advanced">
        <StringListDomain name="list">
          <String value="hilbert"/><String value="morton"/><String value="row"/>
        </StringListDomain>
        <Documentation>The order of patches in the files.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Layout" command="SetOption" initial_string="layout"
                            number_of_elements="1" default_values="level" panel_visibility="advanced">
        <StringListDomain name="list">
          <String value="level"/><String value="patch"/>
        </StringListDomain>
        <Documentation>The order of chunks in a file.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Repeat" command="SetOption" initial_string="repeat"
                            number_of_elements="1" default_values="refuse" panel_visibility="advanced">
        <StringListDomain name="list">
          <String value="refuse"/><String value="replace"/><String value="rewind"/>
        </StringListDomain>
        <Documentation>What appending does with a step number that exists.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Sync" command="SetNumberOption" initial_string="sync"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Wait for the disk before committing a step.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="BufferBytes" command="SetNumberOption" initial_string="buffer-bytes"
                         number_of_elements="1" default_values="33554432" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>Memory per rank for data in transit.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Threads" command="SetNumberOption" initial_string="threads"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>Threads per rank; 0 is all its cores.</Documentation>
      </IntVectorProperty>

      <!-- ParaView shows no label beside a list of numbers. -->
      <PropertyGroup label="Fill Value"><Property name="Fill"/></PropertyGroup>
      <PropertyGroup label="Patch Edges"><Property name="Patch"/></PropertyGroup>
      <PropertyGroup label="Partition Factor"><Property name="PartitionFactor"/></PropertyGroup>
      <PropertyGroup label="Rank Grid"><Property name="RankGrid"/></PropertyGroup>

      <Hints>
        <WriterFactory extensions="wvp" file_description="WavePatch Dataset"/>
      </Hints>
    </WavePatchWriterProxy>
  </ProxyGroup>

  <ProxyGroup name="misc">
    <Proxy name="WavePatchExtraction" class="vtkWavePatchExtraction" processes="dataserver">
      <Documentation>Extracts a region on all ranks, for extract_region.py.</Documentation>
      <StringVectorProperty name="Arguments" command="AddArgument" clean_command="ClearArguments"
                            repeat_command="1" number_of_elements_per_command="1"/>
      <Property name="Run" command="Run"/>
      <IntVectorProperty name="ExitStatus" command="GetExitStatus" information_only="1"
                         number_of_elements="1" default_values="1"/>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
