define i32 @secc.start(ptr %cell, ptr %other, ptr %unread) {
  store i32 1, ptr %cell, !secc.region !0    ; removes: store i32 1
  store i32 2, ptr %cell, !secc.region !0    ; keeps: store i32 2
  %seen = load i32, ptr %other, !secc.region !0
  store i32 3, ptr %cell, !secc.region !0    ; keeps: store i32 3
  store i32 4, ptr %unread, !secc.region !1  ; removes: store i32 4
  ret i32 %seen
}

!0 = !{i32 0}
!1 = !{i32 1}
