"""Generation of graphs like a given one, and prediction of its held-out edges."""
