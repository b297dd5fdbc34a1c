"""The Outline type and plane geometry. Points are x, y with y up."""
