"""An episode as a page: `report.html`, and the parts of it that the review page also shows."""
