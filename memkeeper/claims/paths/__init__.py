"""What the kinds of claim that name a path share: reading one, finding it, and writing its new name."""
