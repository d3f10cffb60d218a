# The Flex Template's image, for those who build with Docker; `scripts/deploy` uses Jib by default.
# Both copy the layers that scripts/image-contents lists.
ARG BASE=gcr.io/dataflow-templates-base/java17-template-launcher-base:latest

FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM maven:3.9-eclipse-temurin-17 AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /sluice
COPY . .
RUN mvn -B -Pimage package

FROM ${BASE}
COPY --from=build /sluice/target/image/layers/python/ /
COPY --from=build /sluice/target/image/layers/libraries/ /
COPY --from=build /sluice/target/image/layers/sluice/ /
ENV FLEX_TEMPLATE_JAVA_MAIN_CLASS=dev.sluice.job.TemplateMain
ENV FLEX_TEMPLATE_JAVA_CLASSPATH=/template/*
ENTRYPOINT ["/opt/google/dataflow/java_template_launcher"]
