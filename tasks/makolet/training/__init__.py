"""The corpus recipe, training and export. Nothing at run time imports this package."""
