"""The book, the decks and the pages for printing."""
