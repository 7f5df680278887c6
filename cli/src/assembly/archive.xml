<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>${project.basedir}/../mercer</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>${project.basedir}/src/assembly/mercer.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>windows</lineEnding>
    </file>
    <file>
      <source>${project.build.directory}/mercer.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <!-- Dependencies under the Apache License whose jars do not contain it. -->
    <file>
      <source>${project.basedir}/src/assembly/Apache-2.0.txt</source>
      <outputDirectory>licenses/error_prone_annotations</outputDirectory>
      <destName>LICENSE</destName>
    </file>
    <file>
      <source>${project.basedir}/src/assembly/Apache-2.0.txt</source>
      <outputDirectory>licenses/gson</outputDirectory>
      <destName>LICENSE</destName>
    </file>
    <file>
      <source>${project.basedir}/src/assembly/Apache-2.0.txt</source>
      <outputDirectory>licenses/picocli</outputDirectory>
      <destName>LICENSE</destName>
    </file>
  </files>

  <!-- The other licence texts that no jar contains, by artifactId. The ECharts script embeds ZRender and tslib. -->
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/src/assembly/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
  </fileSets>

  <!-- The licence texts and notices in the jar of each dependency. .ci/packaging fails if a dependency has no text. -->
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <outputDirectory>licenses/${artifact.artifactId}</outputDirectory>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>%regex[(?i).*(licen[cs]e|notice|copying)[^/]*]</include>
        </includes>
        <excludes>
          <exclude>**/*.class</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
