# The init container's image. Its build context is agent/target.
FROM busybox:1.37
COPY firn-agent.jar /
USER 65534
CMD ["cp", "/firn-agent.jar", "/firn/"]
