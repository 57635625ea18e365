"""Live explorers for JupyterLab. Each is one call, and shows as a picture where widgets cannot run."""

from .widgets import click_to_grow, compare, inside_the_cut, levels, step_through, why

__all__ = ["click_to_grow", "compare", "inside_the_cut", "levels", "step_through", "why"]
