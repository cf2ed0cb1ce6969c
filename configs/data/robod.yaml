_target_: stgan_bench.sources.timelines.buildings.rooms
_about_: 87 days of head counts in three rooms (Tekler et al., 2022)
_tasks_: [series]
_models_: {series: occugan}
every: 3  # of the five-minute steps
window: 96
whole_days: true
encode: true
calendar: true
_url_: https://raw.githubusercontent.com/ideas-lab-nus/robod/6577c3b0fe734b6d6977cf23ef3ef8d79850d0c1/Data
files:
  room_1: {path: robod/combined_Room1.csv, url: "${..._url_}/combined_Room1.csv", sha256: 34a3d7a1946945c5321f06fbe38639d74e47e40fdd0df086c635d3ed73a63f3d}
  room_2: {path: robod/combined_Room2.csv, url: "${..._url_}/combined_Room2.csv", sha256: ac9a34cd7149814bc31be26c75d0481c6c205e3cc0e0775d42f963b86a90941f}
  room_3: {path: robod/combined_Room3.csv, url: "${..._url_}/combined_Room3.csv", sha256: be7dcfabe03ee398a54c680fc338ac1768d2a099dff14f9f3f2baab92bdddaab}
