"""Each function gives one section of the chapter, as blocks."""
