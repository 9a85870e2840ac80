# Joins the shards into a new folder under /results/merged. It needs no key and no engine.
apiVersion: batch/v1
kind: Job
metadata:
  name: trapline-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: merge
          image: registry.example.com/trapline-runner:0.1.0
          command: [sh, -ec, exec trapline merge /results/shard-* --output-dir /results/merged]
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 1000
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - {name: results, persistentVolumeClaim: {claimName: trapline-results}}
