# What a study runs, and where its results go. Give each study a namespace of its own.
apiVersion: v1
kind: ConfigMap
metadata:
  name: trapline-settings
data:
  # Read when a shard first starts. A shard that resumes keeps the settings that it began with.
  trapline.toml: |
    tasks-dir = "builtin:tasks"
    agent = "codex"
    model = "openai/gpt-5.4"
    runs = 3
    # Trials at once in each pod. The default would go by the whole node.
    jobs = 2
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: trapline-results
spec:
  # Set storageClassName if the default class cannot be shared between nodes.
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
