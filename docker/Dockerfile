# IMAGE is cli, airflow, gpu-worker or chatterbox. From the top of the repository:
#   docker build -f docker/Dockerfile -t makolet .
#   docker run -v "$PWD:/show" -v makolet-home:/home/makolet makolet render script.md
FROM python:3.13-slim
ARG IMAGE=cli
# Its user cannot write beside the packages, so Python would compile them at every start.
RUN --mount=type=bind,target=/src pip install --no-cache-dir uv \
    && UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 /src/docker/install.sh "$IMAGE" /opt/makolet \
    && useradd --create-home --uid 1000 makolet
ENV PATH=/opt/makolet/bin:$PATH MAKOLET_CHATTERBOX_ENV=/opt/makolet/chatterbox
USER makolet
WORKDIR /show
ENTRYPOINT ["makolet"]
