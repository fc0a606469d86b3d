apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
        firn: enabled
    spec:
      initContainers:
        # Copies the jar into the volume, so that the application's image stays as it is.
        - name: firn
          image: firn-agent:0.1.0
          imagePullPolicy: Never # Remove once the image names your own registry.
          volumeMounts:
            - { name: firn, mountPath: /firn }
      containers:
        - name: shop
          image: shop:1.0.0
          imagePullPolicy: Never # Likewise.
          env:
            - { name: JAVA_TOOL_OPTIONS, value: "-javaagent:/firn/firn-agent.jar" }
            - { name: FIRN_CONFIG, value: /etc/firn/firn.properties }
            # Prometheus cannot reach the default, loopback. Without a token, only /metrics opens.
            - { name: FIRN_HTTP_HOST, value: 0.0.0.0 }
            - { name: OTEL_SERVICE_NAME, value: shop }
            - { name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://collector:4318" }
          ports:
            - { name: firn, containerPort: 9477 }
          volumeMounts:
            - { name: firn, mountPath: /firn, readOnly: true }
            - { name: firn-settings, mountPath: /etc/firn, readOnly: true }
      volumes:
        - { name: firn, emptyDir: {} }
        - { name: firn-settings, configMap: { name: shop-firn } }
---
# An edit reaches the running JVMs without a restart.
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-firn
data:
  firn.properties: |
    firn.mode=observe
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: firn
spec:
  selector:
    matchLabels:
      firn: enabled
  # Makes each application a service of its own in the dashboards and alerts.
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - { port: firn, interval: 15s }
