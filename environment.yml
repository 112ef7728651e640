name: logreg-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4.4
  - matplotlib-base>=3.10
  - numpy>=2.2
  - pandas>=2.2
  - scikit-learn>=1.8
