<ServerManagerConfiguration>
  <ProxyGroup name="internal_writers">
    <WriterProxy name="WavePatchExtractWriter" class="vtkWavePatchExtractWriter" supports_parallel="1"
                 base_proxygroup="writers" base_proxyname="WavePatchWriter">
      <DoubleVectorProperty name="Time" command="SetTime" number_of_elements="1" default_values="0"/>
      <IntVectorProperty name="Pass" command="SetPass" number_of_elements="1" default_values="0"/>
      <IntVectorProperty name="Async" command="SetAsync" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Let the simulation go on while a step is written.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Repeat" command="SetOption" initial_string="repeat" override="1"
                            number_of_elements="1" default_values="rewind" panel_visibility="advanced">
        <StringListDomain name="list">
          <String value="refuse"/><String value="replace"/><String value="rewind"/>
        </StringListDomain>
        <Documentation>What becomes of the steps that a new run writes again; rewind sets them aside.</Documentation>
      </StringVectorProperty>
    </WriterProxy>
  </ProxyGroup>

  <ProxyGroup name="extract_writers">
    <WavePatchExtractWriterProxy name="WavePatch" label="WavePatch">
      <Documentation>Appends every step to one wavepatch dataset.</Documentation>
      <StringVectorProperty name="FileName" number_of_elements="1" default_values="{prefix}.wvp">
        <Documentation>The dataset's directory, in the folder for extracts.</Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="internal_writers" proxyname="WavePatchExtractWriter"/>
        <ExposedProperties>
          <Property name="Input"/>
          <Property name="ErrorMessage"/>
          <Property name="Tolerance"/>
          <Property name="RelativeTolerance"/>
          <Property name="PositionTolerance"/>
          <Property name="Codec"/>
          <Property name="Async"/>
          <Property name="Fields"/>
          <Property name="FieldOptions"/>
          <PropertyGroup label="Fill Value"><Property name="Fill"/></PropertyGroup>
          <Property name="AllowGaps"/>
          <PropertyGroup label="Patch Edges"><Property name="Patch"/></PropertyGroup>
          <Property name="Files"/>
          <PropertyGroup label="Partition Factor"><Property name="PartitionFactor"/></PropertyGroup>
          <PropertyGroup label="Rank Grid"><Property name="RankGrid"/></PropertyGroup>
          <Property name="Order"/>
          <Property name="Layout"/>
          <Property name="Repeat"/>
          <Property name="Sync"/>
          <Property name="BufferBytes"/>
          <Property name="Threads"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ShowInMenu category="Data"/>
      </Hints>
    </WavePatchExtractWriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
