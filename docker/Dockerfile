# The command line alone. From the top of the repository:
#   docker build -f docker/Dockerfile -t makolet .
#   docker run -v "$PWD:/show" -v makolet-models:/models makolet render script.md
FROM python:3.13-slim
COPY pyproject.toml README.md LICENSE /src/
COPY tasks /src/tasks
COPY dags /src/dags
COPY docker/chatterbox /src/docker/chatterbox
COPY voices /src/voices
COPY lexicons /src/lexicons
RUN pip install --no-cache-dir /src
ENV MAKOLET_CACHE=/models HF_HOME=/models/hub
WORKDIR /show
ENTRYPOINT ["makolet"]
