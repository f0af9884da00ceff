name: vehicle-workbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4.4,<5
  - ipykernel>=6.29.5,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*,<8
  - ipywidgets>=8.1,<9
  - pandas>=2.2,<4
  - plotly>=6,<8
  - nbval>=0.11,<0.12
  - pip
  # The rest comes through pip, because conda-forge's anywidget doesn't resolve everywhere.
  - pip:
      - -e .[test]
