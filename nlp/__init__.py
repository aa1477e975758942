"""Text in, values out: no SQL and no Telegram."""
