channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy
  - lightgbm=4
  - onnx
  - pandas
  - pyarrow
