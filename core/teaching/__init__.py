"""Teaching without a window: judging answers, the lab's mathematics, answer keys and practice."""
