"""From a picture and a recipe to an outline."""
