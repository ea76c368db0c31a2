"""Shows results: drawings, figures, LaTeX and the HTML report."""
