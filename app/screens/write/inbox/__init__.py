"""The Inbox tab of Write: asking for drafts, the drafts that wait, and reading one."""
