<!-- The Delta jars that go with the pinned Spark. tests/run.py copies them to build/delta. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>lapidary</groupId>
  <artifactId>warehouse-tests</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_4.1_2.13</artifactId>
      <version>4.3.1</version>
    </dependency>
  </dependencies>
</project>
