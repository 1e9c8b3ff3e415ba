; `a[best]` is carried beside `best`, so the loop needs no scan.

declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)
declare i32 @secc.private_input(i32, i1)

define i64 @secc.start(ptr %a, i64 %n) {
entry:
  %secret = call i32 @secc.private_input(i32 0, i1 true)
  store i32 %secret, ptr %a, !secc.region !0
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %best = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %cell = getelementptr i64, ptr %a, i64 %i
  %x = load i32, ptr %cell, !secc.region !0, !secc.private !2
  %place = call ptr @secc.subscript.ppi64i64i64(ptr %a, i64 %best, i64 %n, i64 1)
  %least = load i32, ptr %place, !secc.region !0, !secc.private !2
  %less = icmp slt i32 %x, %least
  %next = select i1 %less, i64 %i, i64 %best
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret i64 %best
}
; CHECK: [[LEAST:%.*]] = phi i32
; CHECK-NOT: @secc.subscript
; CHECK: %less = icmp slt i32 %x, [[LEAST]]
; CHECK: select i1 %less, i32 {{.*}}, i32 [[LEAST]]

!0 = !{i32 0}
!2 = !{}
