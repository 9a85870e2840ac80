# Shows the results for an hour, because `kubectl cp` needs a running pod.
apiVersion: v1
kind: Pod
metadata:
  name: trapline-reader
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  containers:
    - name: reader
      image: registry.example.com/trapline-runner:0.1.0
      command: [sleep, "3600"]
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: results, mountPath: /results, readOnly: true}
  volumes:
    - {name: results, persistentVolumeClaim: {claimName: trapline-results}}
