defaults:
  - sines
  - _self_

_about_: Sine waves, labelled by their band of frequencies
classes: 4
