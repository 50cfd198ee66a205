# For machines without Linux. From a course folder:
#   docker run --rm -v "$PWD:/course" grader grade submissions
#   docker run --rm -v "$PWD:/course" -p 127.0.0.1:8765:8765 grader review --host 0.0.0.0
# Do not add --user: where the kernel has no Landlock, only root can build the sandbox.
FROM python:3.13-slim
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt /src scikit-learn && rm -rf /src
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /course
ENTRYPOINT ["grader"]
