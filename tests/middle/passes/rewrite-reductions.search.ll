; A sticky flag becomes a count of hits, and the first match a sum.

declare i32 @secc.private_input(i32, i1)

define i64 @secc.start(i64 %n) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %waits = phi i1 [ true, %entry ], [ %waits.next, %body ]
  %first = phi i64 [ -1, %entry ], [ %first.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %hit = icmp sgt i32 %x, 7
  %takes = select i1 %hit, i1 %waits, i1 false
  %first.next = select i1 %takes, i64 %i, i64 %first
  %waits.next = select i1 %hit, i1 false, i1 %waits
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret i64 %first
}
; CHECK-NOT: phi i1
; CHECK: [[IS_FIRST:%[0-9]+]] = icmp sgt i64
; CHECK: @secc.update{{.*}}(i1 [[IS_FIRST]], i64 %i, i64 {{.*}}, i64 -1)
