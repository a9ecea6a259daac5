"""Walkthroughs: their files, the facts that their text takes from the engine, and the narration of any tree."""
