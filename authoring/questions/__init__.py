"""Reading and changing questions: their working copies, revisions, records and indexes."""
