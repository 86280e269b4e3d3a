"""What both jobs know of text: its words, their parses, and how they are spelled."""
