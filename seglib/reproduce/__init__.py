"""`seglib reproduce`: `run` the notebooks, gather their `results`, and write the `report`."""
