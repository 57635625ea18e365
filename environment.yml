# From the project's folder: conda env create -f environment.yml
name: seglib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - networkx
  - numba
  - numpy
  - pandas
  - papermill
  - scikit-image
  - scipy
  - pip
  - pip:
      - -e .
