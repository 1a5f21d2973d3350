<ServerManagerConfiguration>
  <ProxyGroup name="implicit_functions">
    <Proxy name="WavePatchEverywhere" label="Everywhere" class="vtkImplicitSum"/>
  </ProxyGroup>

  <ProxyGroup name="sources">
    <WavePatchReaderProxy name="WavePatchReader" label="WavePatch Reader" class="vtkPVWavePatchReader">
      <Documentation short_help="Reads a wavepatch dataset."
                     long_help="Reads a wavepatch dataset at one level or fraction, or progressively."/>

      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
                            animateable="0" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>The dataset's directory or URL. A URL's password and query are used, but not kept here.</Documentation>
      </StringVectorProperty>
      <Property name="Reload" command="Reload" panel_visibility="never"/>
      <DoubleVectorProperty name="TimestepValues" repeatable="1" information_only="1">
        <TimeStepsInformationHelper/>
      </DoubleVectorProperty>

      <StringVectorProperty name="GridNames" command="GetGridNames" information_only="1">
        <StringArrayHelper/>
      </StringVectorProperty>
      <StringVectorProperty name="Grid" command="SetGridName" number_of_elements="1" default_values="">
        <StringListDomain name="list">
          <RequiredProperties><Property name="GridNames" function="StringInfo"/></RequiredProperties>
        </StringListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Grid"
                                   value="" inverse="1"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value=""/>
        </Hints>
        <Documentation>Which of the dataset's grids to read.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="ParticleSetNames" command="GetParticleSetNames" information_only="1">
        <StringArrayHelper/>
      </StringVectorProperty>
      <IntVectorProperty name="HasParticles" command="GetHasParticles" information_only="1"
                         number_of_elements="1" default_values="0"/>
      <StringVectorProperty name="Particles" command="SetParticleSetName" number_of_elements="1" default_values="">
        <StringListDomain name="list">
          <RequiredProperties><Property name="ParticleSetNames" function="StringInfo"/></RequiredProperties>
        </StringListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="HasParticles" value="1"/>
        </Hints>
        <Documentation>The particle set to read, or none for the grid.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="PointArrayInfo" command="GetPointDataArraySelection"
                            information_only="1" number_of_elements_per_command="2"
                            si_class="vtkSIDataArraySelectionProperty"/>
      <StringVectorProperty name="PointArrays" command="GetPointDataArraySelection"
                            information_property="PointArrayInfo" element_types="2 0"
                            number_of_elements_per_command="2" repeat_command="1"
                            si_class="vtkSIDataArraySelectionProperty">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties><Property name="PointArrayInfo" function="ArrayList"/></RequiredProperties>
        </ArraySelectionDomain>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value=""/></Hints>
        <Documentation>The point fields to read.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="CellArrayInfo" command="GetCellDataArraySelection"
                            information_only="1" number_of_elements_per_command="2"
                            si_class="vtkSIDataArraySelectionProperty"/>
      <StringVectorProperty name="CellArrays" command="GetCellDataArraySelection"
                            information_property="CellArrayInfo" element_types="2 0"
                            number_of_elements_per_command="2" repeat_command="1"
                            si_class="vtkSIDataArraySelectionProperty">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties><Property name="CellArrayInfo" function="ArrayList"/></RequiredProperties>
        </ArraySelectionDomain>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value=""/></Hints>
        <Documentation>The cell fields to read.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="ParticleArrayInfo" command="GetParticleArraySelection"
                            information_only="1" number_of_elements_per_command="2"
                            si_class="vtkSIDataArraySelectionProperty"/>
      <StringVectorProperty name="ParticleArrays" command="GetParticleArraySelection"
                            information_property="ParticleArrayInfo" element_types="2 0"
                            number_of_elements_per_command="2" repeat_command="1"
                            si_class="vtkSIDataArraySelectionProperty">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties><Property name="ParticleArrayInfo" function="ArrayList"/></RequiredProperties>
        </ArraySelectionDomain>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value="" inverse="1"/></Hints>
        <Documentation>The fields of the particles to read.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="PointValues" command="SetPointValues" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="HasAmr" value="1"/></Hints>
        <Documentation>Give the cell fields of an AMR mesh on the points too, so that they can be contoured.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Progressive" command="SetProgressive" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Hints><NoDefault/></Hints>
        <Documentation>Show a coarse picture and refine it where the view looks. File > Open turns
          this on; in scripts it is off. What is measured or saved has full resolution either way.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="LevelRange" command="GetLevelRange" information_only="1"
                         number_of_elements="2" default_values="0 0"/>
      <IntVectorProperty name="Level" command="SetLevel" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" default_mode="min">
          <RequiredProperties><Property name="LevelRange" function="Range"/></RequiredProperties>
        </IntRangeDomain>
        <Documentation>Level k has every 2^k-th sample; 0 is full resolution.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="HasAmr" command="GetHasAmr" information_only="1"
                         number_of_elements="1" default_values="0"/>
      <IntVectorProperty name="RefinementRange" command="GetRefinementRange" information_only="1"
                         number_of_elements="2" default_values="-1 -1"/>
      <IntVectorProperty name="Refinement" command="SetRefinement" number_of_elements="1" default_values="-1">
        <IntRangeDomain name="range" default_mode="min">
          <RequiredProperties><Property name="RefinementRange" function="Range"/></RequiredProperties>
        </IntRangeDomain>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="HasAmr" value="1"/></Hints>
        <Documentation>The finest refinement of an AMR mesh that is read. 0 is the coarsest, and -1 reads all.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Resample" command="SetResample" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="HasAmr" value="1"/></Hints>
        <Documentation>Read an AMR mesh as one image, with the cells of that refinement.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="UseRegion" command="SetUseRegion" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Read only the points in Region.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="GridExtent" command="GetGridExtent" information_only="1"
                         number_of_elements="6" default_values="0 -1 0 -1 0 -1"/>
      <IntVectorProperty name="Region" command="SetRegion" information_property="GridExtent"
                         number_of_elements="6" default_values="0 -1 0 -1 0 -1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="UseRegion" value="1"/>
        </Hints>
        <Documentation>First and last point along x, y and z, in level-0 indices.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Uniform Level">
        <Property name="Level"/>
        <Property name="Refinement"/>
        <Property name="Resample"/>
        <Property name="UseRegion"/>
        <Property name="Region"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Progressive" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value=""/>
        </Hints>
      </PropertyGroup>
      <DoubleVectorProperty name="Fraction" command="SetFraction" number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Hints>
          <NoDefault/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Progressive" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value="" inverse="1"/>
        </Hints>
        <Documentation>The share of the particles to read, as a fair sample.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="ScalePoints" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Particles" value="" inverse="1"/></Hints>
        <Documentation>Draw particles larger while only a fraction of them is loaded.</Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MemoryBudget" command="SetMemoryBudget" number_of_elements="1"
                            default_values="1024" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="1"/>
        <Documentation>In MiB, for what is shown and the cache of decoded patches.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PixelsPerCell" command="SetPixelsPerCell" number_of_elements="1"
                            default_values="1" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0.01"/>
        <Documentation>Refinement stops when cells are this small on screen.</Documentation>
      </DoubleVectorProperty>
      <ProxyProperty name="RefineRegion" command="SetRefineRegion">
        <ProxyListDomain name="proxy_list">
          <Proxy group="implicit_functions" name="WavePatchEverywhere"/>
          <Proxy group="implicit_functions" name="Box"/>
        </ProxyListDomain>
        <Documentation>Refine only the patches that touch a box.</Documentation>
      </ProxyProperty>
      <IntVectorProperty name="ConfineToValues" command="SetConfineToValues" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Refine only the patches that can hold an isosurface in ValueInterval.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="FieldNames" command="GetFieldNames" information_only="1">
        <StringArrayHelper/>
      </StringVectorProperty>
      <StringVectorProperty name="ValueField" command="SetValueField" number_of_elements="1" default_values="">
        <StringListDomain name="list">
          <RequiredProperties><Property name="FieldNames" function="StringInfo"/></RequiredProperties>
        </StringListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ConfineToValues" value="1"/>
        </Hints>
        <Documentation>The field whose values count; of a vector, the magnitude.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="ValueInterval" command="SetValueInterval" number_of_elements="2"
                            default_values="0 0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ConfineToValues" value="1"/>
        </Hints>
        <Documentation>The lowest and the highest value of interest.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Refinement">
        <Property name="MemoryBudget"/>
        <Property name="PixelsPerCell"/>
        <Property name="RefineRegion"/>
        <Property name="ConfineToValues"/>
        <Property name="ValueField"/>
        <Property name="ValueInterval"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Progressive" value="1"/>
        </Hints>
      </PropertyGroup>

      <IntVectorProperty name="FillAsNaN" label="Fill As NaN" command="SetFillAsNaN" number_of_elements="1"
                         default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Hand out a declared fill value as NaN. An integer field that has one becomes a float field.</Documentation>
      </IntVectorProperty>

      <Property name="Refine" state_ignored="1" panel_visibility="never"/>
      <StringVectorProperty name="Status" command="GetStatus" information_only="1"
                            number_of_elements="1" default_values="{}"/>

      <Hints>
        <ReaderFactory extensions="wvp" file_description="WavePatch Dataset" is_directory="1"/>
        <!-- A double click in the file dialog enters the directory instead of opening it. -->
        <ReaderFactory filename_patterns="manifest.json" file_description="WavePatch Manifest"/>
        <ReloadFiles property="Reload"/>
      </Hints>
    </WavePatchReaderProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
