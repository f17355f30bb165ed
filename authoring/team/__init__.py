"""Running a workspace: accounts, the audit log, services, backups and the doctor."""
