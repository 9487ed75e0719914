"""Pictures of trees: lines of text, SVG and HTML."""
