problem_format_version: 2025-09
type: pass-fail
name:
  en: {{title}}
uuid: {{uuid}}
limits:
  time_limit: 1
  memory: 256
