"""Scores against human segmentations, as the Berkeley benchmark defines them.

image        `score` and `human_agreement`, for one image
truths       an image's annotations
kinds        telling regions from lines, and from blurred regions
boundaries   boundary maps, and thinning them
matching     pairing found boundary pixels with true ones
pool         the pixels that a search for partners has yet to meet
overlap      the scores of regions
thresholds   one image scored from fine to coarse
dataset      ODS, OIS and the rest, for a set of images
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["image"])
