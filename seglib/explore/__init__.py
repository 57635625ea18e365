"""Live explorers for JupyterLab. Each is one call, and shows as a picture where widgets cannot run.

calls    the controls of each explorer
widget   the one widget that they share
frame    what it shows. stepping, sketch, photo, deciding and inside compute the frames
"""

from .calls import click_to_grow, compare, inside_the_cut, levels, step_through, why

__all__ = ["click_to_grow", "compare", "inside_the_cut", "levels", "step_through", "why"]
