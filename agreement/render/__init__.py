"""Results as text, Markdown, HTML, LaTeX, JSON, frames and plots. Nothing is computed here."""
