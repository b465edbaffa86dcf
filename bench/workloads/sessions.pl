# A log analyser's work: parse request lines into sessions, and summarise the sessions that end.
use strict;
use warnings;

my $seed = 1;
sub random { $seed = $seed * 48271 % 2147483647; return $seed % shift }

sub make_line {
    my $query = join '&', map { 'key' . random(20) . '=' . random(1000) } 0 .. random(4);
    return sprintf 'user%d GET /shop/%d/item%d?%s %d', random(9000), random(30), random(400), $query, random(50000);
}

my (%sessions, %bytes_by_route);
for (1 .. 60_000) {
    my ($user, $path, $query, $bytes) = make_line() =~ /^(\w+) GET ([^?]+)\?(\S+) (\d+)$/ or die;
    my $requests = $sessions{$user} //= [];
    push @$requests, { path => [ split m{/}, $path ], query => { split /[&=]/, $query }, bytes => $bytes };
    next if random(5);

    $bytes_by_route{ join ',', $_->{path}[2], sort keys %{ $_->{query} } } += $_->{bytes} for @$requests;
    delete $sessions{$user};
}

my @routes = sort { $bytes_by_route{$b} <=> $bytes_by_route{$a} or $a cmp $b } keys %bytes_by_route;
print "$_ $bytes_by_route{$_}\n" for @routes[ 0 .. 9 ];
