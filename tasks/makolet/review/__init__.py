"""The producer's page: served by `makolet review`, and mounted in Airflow by its plugin."""
