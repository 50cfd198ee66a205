"""The small typed records that each stage hands to the next. They hold no behaviour to speak of."""
