"""Read a source as a person sees it: its headings, paragraphs, lists and tables."""
