"""`situs explore`: the report as served pages, in which every figure opens the notes or questions behind it."""
