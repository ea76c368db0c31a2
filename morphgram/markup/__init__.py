"""SVG and HTML from plain trees and tables, so that models can show themselves in notebooks."""
