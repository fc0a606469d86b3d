global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The job's name is the service in the dashboards and alerts.
  - job_name: shop
    static_configs:
      - targets: [shop:9477]
